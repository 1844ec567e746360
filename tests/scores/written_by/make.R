# Writes the score files of this folder with caret, tidymodels and mlr3, on R's own mtcars and iris.
set.seed(1)
flowers <- droplevels(iris[51:150, ])

local({
  library(caret)
  resampled <- function(...) {
    control <- trainControl(...)
    fit <- function(method) {
      set.seed(1)
      train(mpg ~ wt + hp, mtcars, method = method, trControl = control, tuneLength = 1)
    }
    resamples(list(lm = fit("lm"), knn = fit("knn")))$values
  }
  write.csv(resampled("repeatedcv", number = 3, repeats = 2), "caret-repeated.csv")
  write.csv(resampled("boot", number = 5), "caret-bootstrap.csv", row.names = FALSE)
  control <- trainControl("cv", number = 4, classProbs = TRUE, summaryFunction = twoClassSummary)
  fits <- lapply(c(lda = "lda", knn = "knn"), function(method) {
    set.seed(1)
    train(Species ~ Sepal.Length, flowers, method = method, trControl = control, tuneLength = 1, metric = "ROC")
  })
  write.csv(resamples(fits)$values, "caret-classes.csv", row.names = FALSE)
})

local({
  library(tidymodels)
  models <- workflow_set(list(plain = Species ~ Sepal.Length), list(glm = logistic_reg(), tree = decision_tree("classification")))
  scored <- function(splits) collect_metrics(workflow_map(models, "fit_resamples", resamples = splits), summarize = FALSE)
  write.csv(scored(vfold_cv(flowers, v = 3, repeats = 2)), "tidymodels-repeated.csv", row.names = FALSE)
  write.csv(scored(bootstraps(flowers, times = 4, apparent = TRUE)), "tidymodels-bootstrap.csv", row.names = FALSE)
  tuned <- tune_grid(decision_tree("classification", min_n = tune()), Species ~ Sepal.Length,
    vfold_cv(flowers, v = 3, repeats = 2), grid = data.frame(min_n = c(5, 40)), metrics = metric_set(accuracy))
  write.csv(collect_metrics(tuned, summarize = FALSE), "tidymodels-grid.csv", row.names = FALSE)
  write.csv(collect_metrics(workflow_map(models, "fit_resamples", resamples = vfold_cv(flowers, v = 3))), "tidymodels-summarized.csv", row.names = FALSE)
})

local({
  library(mlr3)
  scored <- function(resampling) {
    grid <- benchmark_grid(tsks(c("iris", "sonar")), lrns(c("classif.featureless", "classif.rpart")), resampling)
    scores <- as.data.frame(benchmark(grid)$score(msrs(c("classif.ce", "time_train"))))
    scores[!vapply(scores, is.list, TRUE)]
  }
  write.csv(scored(rsmp("cv", folds = 3)), "mlr3-cv.csv", row.names = FALSE)
  write.csv(scored(rsmp("repeated_cv", folds = 2, repeats = 2)), "mlr3-repeated.csv")
})
