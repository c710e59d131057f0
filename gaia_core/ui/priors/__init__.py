"""The page of drug priors."""
