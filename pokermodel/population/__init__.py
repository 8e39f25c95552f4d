"""The population model. Its public names are exported by `pokermodel` itself."""
