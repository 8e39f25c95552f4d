"""Many runs, sweeps, matches and studies. Their public names are exported by `pokermodel` itself."""
