"""What the losses and the penalties share: the interface of each, the least-squares problem, and the Path of fits.

A penalty solves a least-squares problem, and a loss poses a problem for a penalty, so they meet here.
"""
