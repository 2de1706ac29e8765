"""What the walk types and opens, sound and unsound."""

import numpy as np

TYPED = ["0", "1", "0,5", "1e-8", "1e12", "1e-300", "1e300", "3", "-1", "nan", "inf", "x", "25"]
LISTS = ["2, 9", "0-3", "1", "all", "", "0, 0.01, 1, 100", "0, 0, 1", "1e300, 1e-300", "3-1", "x"]
WORDS = ["Plain words", "正则化", "$x$ <b>", "At $λ$ = {{lam}}, **bold**", "$", "{{", "\"'\\", ""]
FORMULAS = ["sin 2pi x", "|x|", "x > 0.1", "sin(150x)", "1e90x", "0", "sqrt(1 - x^2)", "1/x", "sin(", "$x$", "twins"]
TABLES = {
    "plain": "x,y\n" + "".join(f"{x},{np.sin(x):.3f}\n" for x in range(40)),
    "one point": "x,y\n3,4\n",
    "equal x": "x,y\n2,1\n2,3\n2,4\n",
    "equal y": "x,y\n1,5\n2,5\n4,5\n",
    "zero y": "x,y\n1,0\n2,0\n4,0\n7,0\n",
    "duplicates": "x,y\n1,1\n1,1\n2,3\n2,3\n5,1\n",
    "huge": "x,y\n1e150,3e150\n-2e150,1e150\n5e149,-1e150\n7e149,2e150\n",
    "tiny": "x,y\n1e-150,3e-150\n-2e-150,1e-150\n5e-151,-1e-150\n7e-151,2e-150\n",
    "years": "x,y\n" + "".join(f"{2000 + i},{(-1) ** i}\n" for i in range(11)),
    "twins": "a,twin,flat,$b$,y\n" + "".join(f"{i},{i},7,{i * i % 5},{i % 3 + i}\n" for i in range(9)),
    "classes": "a,b,kind\n" + "".join(f"{i % 7},{i * i % 11},{['No', 'Yes'][i % 3 == 0]}\n" for i in range(30)),
    "separable": "x,y\n" + "".join(f"{i},{int(i > 4)}\n" for i in range(10)),
    "soils": "size,soil,y\n" + "".join(f"{i},{['clay', 'loam', 'sand'][i % 3]},{i * i % 7}\n" for i in range(18)),
    "dates": "day,price\n" + "".join(f"2020-03-{i + 1:02},${i * i % 13}.50\n" for i in range(25)),
    "thousands": "x;y\n1;1.020\n2;1.200\n3;1.350\n",
    "broken": "x,y\n1,2\n3,four\n",
}
