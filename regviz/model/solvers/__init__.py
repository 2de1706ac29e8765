"""Numerical methods: arrays in, arrays out, and one file for each method.

Each problem has one exact method. A shortcut is quicker, but squares the matrix or takes unguarded steps, so it checks
its result and gives NaN or None where the exact method must take over. A shortcut stays only if it saves a third of a
wait of over 0.1 s, or keeps a frame within a screen's refresh.

| Problem                          | Exact method                           | Shortcut             |
|----------------------------------|----------------------------------------|----------------------|
| squared error, L2                | ridge_svd                              |                      |
| squared error, L1                | lasso_homotopy                         | sweep_operator       |
| squared error, elastic net       | active_set                             | block_pivoting       |
| those two, leaving each row out  | a refit for each row                   | lasso_leave_one_out  |
| squared error, a smooth penalty  | damped_newton                          | pure_newton, for Lp  |
| squared error, p = ∞             | max_norm_homotopy                      |                      |
| squared error, p < 1             | barrier_method at λ, grid_search at C  |                      |
| squared error, L0                | best_subset                            |                      |
| a loss of the margin             | proximal_newton                        | orthant_newton       |
| the same, without each fold      | a refit for each fold                  | chord_method         |
| the grid of a fold's contours    | a path for each column of the grid     | primal_dual_newton   |

`linalg`, `hat_matrix`, `numerical_rank`, `root_finding`, `separability` and `updated_qr` serve several of them.
"""
