"""Many runs, sweeps and matches. Their public names are exported by `pokermodel` itself."""
