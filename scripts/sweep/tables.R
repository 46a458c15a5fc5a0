# Write each table and time series of R's datasets and MASS as a CSV: Rscript tables.R FOLDER
folder <- commandArgs(TRUE)[1]
for (package in c("datasets", "MASS")) {
  for (name in sub(" .*", "", data(package = package)$results[, "Item"])) {
    item <- getExportedValue(package, name)
    if (is.ts(item)) item <- data.frame(time = as.numeric(time(item)), as.data.frame(as.matrix(item)))
    if (is.data.frame(item)) {
      numbers <- Filter(is.numeric, as.data.frame(item))
      if (ncol(numbers) > 1) write.csv(numbers, file.path(folder, paste0(name, ".csv")), row.names = FALSE)
    }
  }
}
