"""The pages of gates, gene modules and lineage."""
