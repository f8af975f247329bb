"""What runs in the vehicle: cabin cameras in, driver state and alerts out."""
