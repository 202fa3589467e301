"""What a random sample of blind answers says about the labels.

An audit answer is gold to the fit. Everything here sets it beside the *unaided* probabilities,
which the item would have without it.
"""
