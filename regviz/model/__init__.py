"""Numbers only: no files and no Qt.

Each layer may import only the layers below it.

| Layer                      | Job                                                                               |
|----------------------------|-----------------------------------------------------------------------------------|
| api, quantities            | `solve`, `path`, `descend` and `posterior`; what lessons quote                    |
| actions                    | what a user does: a Scene and its Analysis give a new Scene                       |
| studies                    | paths, validation, averages over resampled data, descent and posteriors           |
| geometry                   | pictures of weight space                                                          |
| analysis, prepared         | the steps that are cached                                                         |
| scene                      | the frozen settings                                                               |
| samples, formulas          | points and targets; typed formulas                                                |
| losses, penalties, bases   | the registries `LOSSES`, `PENALTIES` and `BASES`. None imports another            |
| fitting                    | what those share: Loss, Penalty, the least-squares Problem, and the Path of Fits  |
| solvers                    | one numerical method a file, listed in its `__init__.py`                          |
"""
