"""The pages: a folder each, with its styles and scripts."""
