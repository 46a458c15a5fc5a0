# For each case in FOLDER that has no answer yet, write the peers' held-out predictions: Rscript peers.R FOLDER
suppressMessages({ library(mgcv); library(earth); library(jsonlite) })
folder <- commandArgs(TRUE)[1]
for (case in read_json(file.path(folder, "cases.json"))) {
  target <- file.path(folder, paste0(case$name, ".peers.csv"))
  if (file.exists(target)) next
  rows <- read.csv(file.path(folder, paste0(case$name, ".csv")))
  predictions <- lapply(case$peers, function(code) {
    result <- rep(NA_real_, nrow(rows))
    for (fold in setdiff(rows$fold, -1)) {
      d <- rows[rows$fold != fold, ]
      new <- rows[rows$fold == fold, ]
      result[rows$fold == fold] <- tryCatch(suppressWarnings(eval(str2lang(code))), error = function(e) NA)
    }
    result[rows$fold >= 0]
  })
  write.csv(predictions, target, row.names = FALSE)
}
