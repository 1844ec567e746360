# Applies a benchtrial model file to a CSV file, and prints the predictions. It needs the package jsonlite.
#   Rscript examples/predict.R model.json new.csv
# Column names and levels must be spelled as in the model file. Positions in the file count from 0.

score <- function(equation, rows) {
  total <- rep(equation$intercept, nrow(rows))
  for (name in names(equation$terms)) {
    term <- unlist(equation$terms[[name]])
    own <- if (is.null(names(term))) term * rows[[name]] else term[rows[[name]]]
    total <- total + unname(ifelse(is.na(own), 0, own))
  }
  for (name in names(equation$splines)) {
    spline <- equation$splines[[name]]
    total <- total + drop(pmax(outer(rows[[name]], spline$knots, "-"), 0)^3 %*% spline$coefficients)
  }
  total
}

scores <- function(equations, rows) matrix(sapply(equations, score, rows), nrow(rows))

filled <- function(model, table) {
  terms <- do.call(c, lapply(model$equations, `[[`, "terms"))
  features <- unique(c(model$forest$features, names(terms)))
  categories <- c(names(model$forest$levels), names(Filter(is.list, terms)))
  rows <- table[features]
  blank <- is.na(rows)
  for (name in features) {
    if (!name %in% categories) rows[[name]] <- as.numeric(rows[[name]])
    if (any(blank[, name])) rows[blank[, name], name] <- model$fill[[name]]
    if (anyNA(rows[[name]])) stop("The column ", name, " holds something that is not a number.")
  }
  for (round in seq_len(max(0, model$imputation$rounds))) for (guess in model$imputation$guesses) {
    found <- scores(guess$equations, rows)
    found <- if (length(guess$levels)) guess$levels[max.col(found, "first")] else
      pmin(pmax(found, guess$within[1]), guess$within[2])
    rows[blank[, guess$feature], guess$feature] <- found[blank[, guess$feature]]
  }
  rows
}

# It gives rows by trees: what `value_of(tree)` holds for the leaf that each row reaches.
leaves <- function(forest, rows, value_of) {
  for (name in names(forest$levels)) {
    rows[[name]] <- match(rows[[name]], forest$levels[[name]], length(forest$levels[[name]]) + 1) - 1
  }
  cells <- as.matrix(rows[forest$features])
  by_level <- forest$features %in% names(forest$levels)
  matrix(sapply(forest$trees, function(tree) {
    node <- rep(1, nrow(cells))
    while (length(open <- which(tree$feature[node] >= 0))) {
      at <- node[open]
      cell <- cells[cbind(open, tree$feature[at] + 1)]
      right <- cell > tree$value[at]
      for (i in which(by_level[tree$feature[at] + 1])) right[i] <- cell[i] %in% tree$subsets[[tree$value[at[i]] + 1]]
      node[open] <- tree$left[at] + 1 + right
    }
    value_of(tree)[node]
  }), nrow(cells))
}

risk_by <- function(model, rows, horizon) {
  if (length(model$forest)) return(rowMeans(leaves(model$forest, rows, function(tree) {
    nodes <- factor(unlist(tree$steps$node), seq_along(tree$value) - 1)
    tapply(as.numeric(tree$steps$rise) * (as.numeric(tree$steps$time) <= horizon), nodes, sum, default = 0)
  })))
  ratios <- exp(scores(model$equations, rows))
  if (length(alive <- model$equations[[1]][["baseline_survival"]])) return(1 - alive^ratios[, 1])
  hazard <- function(time) sapply(model$equations, function(one) max(0, one$baseline$hazard[one$baseline$times <= time]))
  if (ncol(ratios) == 1) return(1 - exp(-hazard(horizon) * ratios[, 1]))
  times <- sort(unique(unlist(lapply(model$equations, function(one) one$baseline$times))))
  risk <- before <- 0
  free <- 1
  for (time in times[times <= horizon]) {
    rise <- hazard(time) - before
    total <- drop(ratios %*% rise)
    risk <- risk + free * ratios[, 1] * rise[1] / pmax(total, 1)
    free <- free * (1 - pmin(total, 1))
    before <- before + rise
  }
  risk
}

predict_model <- function(model, table) {
  stopifnot(model$benchtrial_model == 1)
  rows <- filled(model, table)
  count <- length(model$classes)
  values <- if (length(model$forest)) leaves(model$forest, rows, function(tree) tree$value) else scores(model$equations, rows)
  if (count) {
    odds <- if (length(model$forest)) sapply(seq_len(count) - 1, function(k) rowSums(values == k)) else
      exp(cbind(0, values) - pmax(0, apply(values, 1, max)))
    odds <- matrix(odds, nrow(rows), dimnames = list(NULL, paste0("probability_", model$classes)))
    if (count > 2) return(odds / rowSums(odds))
  }
  found <- if (count) odds[, 2] / rowSums(odds) else if (length(model$horizon)) risk_by(model, rows, model$horizon) else rowMeans(values)
  name <- if (count) "probability" else if (length(model$horizon)) "risk" else "predicted"
  if (length(line <- model$recalibration)) {
    if (length(line$within)) found <- pmin(pmax(found, line$within[1]), line$within[2])
    found <- if (name == "predicted") line$intercept + line$slope * found else plogis(line$intercept + line$slope * qlogis(found))
  }
  setNames(data.frame(unname(found)), name)
}

if (sys.nframe() == 0) {
  paths <- commandArgs(trailingOnly = TRUE)
  model <- jsonlite::read_json(paths[1], simplifyVector = TRUE, simplifyDataFrame = FALSE, simplifyMatrix = FALSE)
  table <- read.csv(paths[2], colClasses = "character", check.names = FALSE, strip.white = TRUE,
                    na.strings = c("", "NA", model$missing), fileEncoding = "UTF-8-BOM")
  write.csv(predict_model(model, table), row.names = FALSE)
}
