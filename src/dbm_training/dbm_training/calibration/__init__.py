"""What is fitted on an exported backbone's own outputs."""
