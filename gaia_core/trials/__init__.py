"""The cohort benchmark: predicted against observed response rates."""
