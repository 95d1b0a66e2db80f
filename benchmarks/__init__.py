"""Speed and whole-game measurements. `docs/accuracy.md` gives the commands and the figures."""
