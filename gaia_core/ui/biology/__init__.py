"""The pages of BiologyBench and its knock-out audit."""
