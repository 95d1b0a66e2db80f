"""A short rendered game, of the kind made by `python -m training.games DIR --activations 4 --hands`."""
