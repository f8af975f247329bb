"""Other people's layouts of pictures, videos and bags, as manifest rows."""
