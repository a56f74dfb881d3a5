"""What the architectures' torch layers share."""
