"""Reading, generating and cataloguing data."""
