# Print the CPU seconds that cv.glmnet takes at its defaults, for ridge, the lasso and the elastic net.
# Rscript cv_glmnet.R FILE ROWS FAMILY, where the file holds the rows of [x y] as doubles.

suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
cells <- matrix(readBin(arguments[1], "double", file.size(arguments[1]) / 8), as.integer(arguments[2]), byrow = TRUE)
x <- cells[, -ncol(cells)]
y <- cells[, ncol(cells)]
invisible(cv.glmnet(x[1:60, 1:3], y[1:60], family = arguments[3]))  # so that loading its code is not timed
for (alpha in c(0, 1, 0.5)) {
  elapsed <- system.time(cv.glmnet(x, y, family = arguments[3], alpha = alpha))
  cat(elapsed[["user.self"]] + elapsed[["sys.self"]], "")
}
