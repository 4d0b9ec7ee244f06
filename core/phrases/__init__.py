"""Results derived from mining: function words, phrases, kernels, trees, schemes and islands."""
