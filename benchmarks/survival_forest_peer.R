# Time ranger on the jobs that survival_forest.py wrote, as survival_forest_peer.py does for the Python forests.
arguments <- commandArgs(trailingOnly = TRUE)
invisible(lapply(c("ranger", "survival"), loadNamespace))
set.seed(1)
for (job in seq_len(as.integer(arguments[3])) - 1) {
  data <- read.csv(file.path(arguments[2], paste0(job, ".csv")))
  x <- data[seq_len(ncol(data) - 4)]
  for (name in grep("^c", names(x), value = TRUE)) x[[name]] <- factor(x[[name]])
  tested <- data$tested == 1
  train <- x[!tested, , drop = FALSE]
  test <- x[tested, , drop = FALSE]
  known <- survival::Surv(data$time, data$status)[!tested]
  seconds <- c()
  while (!length(seconds) || (sum(seconds) < as.numeric(arguments[4]) && length(seconds) < 9)) {
    started <- Sys.time()
    model <- ranger::ranger(x = train, y = known, num.trees = data$trees[1], mtry = floor(sqrt(ncol(x))),
                            min.node.size = 9, min.bucket = 5, respect.unordered.factors = "order",
                            num.threads = 1, oob.error = FALSE, verbose = FALSE)
    risks <- rowSums(predict(model, test, num.threads = 1, verbose = FALSE)$chf)
    seconds <- c(seconds, as.numeric(Sys.time() - started, units = "secs"))
  }
  leaves <- (mean(lengths(model$forest$split.varIDs)) + 1) / 2
  writeLines(sprintf("%.17g", c(median(seconds), leaves, risks)), file.path(arguments[2], paste0(job, ".ranger")))
}
