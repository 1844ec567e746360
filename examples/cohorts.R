# Writes two cohorts of women with breast cancer from R's package survival: Rscript examples/cohorts.R
# rotterdam.csv: the Rotterdam tumour bank. gbsg.csv: a trial of the German Breast Cancer Study Group.
# Royston and Altman (2013), BMC Medical Research Methodology 13:33, validated a model of the one on the other.
library(survival)

features <- c("age", "meno", "nodes", "pgr", "er", "hormon")
save_cohort <- function(cohort, days, event, file) {
  write.csv(data.frame(cohort[features], days, event), file, row.names = FALSE)
}

# In both files the event is recurrence or death, whichever comes first.
with(rotterdam, save_cohort(rotterdam, ifelse(recur == 1, rtime, dtime), pmax(recur, death), "rotterdam.csv"))
with(gbsg, save_cohort(gbsg, rfstime, status, "gbsg.csv"))
