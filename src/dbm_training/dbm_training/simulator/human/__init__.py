"""What a person looks like: body, skin, clothes and hair."""
