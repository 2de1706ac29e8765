from regviz.model.arrays import finite_array as finite_array
from regviz.model.bases import BASES as BASES
from regviz.model.bases.polynomial import features as features
