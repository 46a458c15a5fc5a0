# For each file of R code named on standard input, write a line of JSON: each statement's last line and what it printed.
pdf(NULL)
options(width = 200)
files <- commandArgs(trailingOnly = TRUE)
at_start <- search()

# ISLR2 is not packaged by Debian, so its tables are read from the copies that nlwidgets ships.
library <- function(package) {
  name <- as.character(substitute(package))
  if (name != "ISLR2") return(invisible(base::library(name, character.only = TRUE)))
  read <- function(file) read.csv(file.path(files, file), stringsAsFactors = TRUE)
  hours <- transform(read("bikeshare.csv"), hr = factor(hr), mnth = factor(mnth, unique(mnth)),
                     weathersit = factor(weathersit, unique(weathersit)))
  attach(list(Auto = read("auto.csv"), Wage = read("wage.csv"), Bikeshare = hours), name = "ISLR2")
}

run <- function(path) {
  on.exit(for (name in setdiff(search(), at_start)) detach(name, character.only = TRUE))
  statements <- parse(path, keep.source = TRUE, encoding = "UTF-8")
  scope <- new.env(parent = globalenv())
  lapply(seq_along(statements), function(i) {
    printed <- capture.output({
      result <- withVisible(eval(statements[[i]], scope))
      if (result$visible) print(result$value)
    })
    list(line = attr(statements, "srcref")[[i]][3], printed = paste(printed, collapse = "\n"))
  })
}

input <- file("stdin", "r")
while (length(path <- readLines(input, 1))) {
  answer <- tryCatch(list(statements = suppressMessages(run(path))), error = function(e) list(error = conditionMessage(e)))
  cat(jsonlite::toJSON(answer, auto_unbox = TRUE), "\n")
  flush(stdout())
}
