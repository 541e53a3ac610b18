"""Games: their controls and rules, and the one engine that rolls them and computes their odds."""
