# A real package, so that it wins over the stray `tests` package that some dependencies install.
