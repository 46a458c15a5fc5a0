# Writes answers.json, R's answers for the tests. From the project's root: Rscript tests/r/answers.R
# Debian packages: r-base-core r-cran-mgcv r-cran-earth r-cran-caret r-cran-jsonlite
suppressMessages({library(splines); library(mgcv); library(earth); library(caret); library(jsonlite)})
set.seed(20270102)

bundled <- function(name) read.csv(file.path("nlwidgets/datasets/files", paste0(name, ".csv")))
auto <- bundled("auto")
auto$origin <- factor(auto$origin, labels = c("US", "Europe", "Japan"))
prostate <- bundled("prostate")
prostate$lweight[32] <- 3.8044
simulate <- function(x, mean, noise) {
  x <- round(x, 4)
  n <- length(x)
  frame <- data.frame(x = x, z = round(runif(n), 4), w = round(rnorm(n), 4), g = sample(c("a", "b", "c"), n, TRUE))
  signal <- mean(x) + 2 * pmax(frame$z - 0.5, 0) * (1 + frame$w / 2) + 0.3 * (frame$g == "b")
  cbind(frame, y = round(signal + rnorm(n, sd = noise), 4), event = rbinom(n, 1, plogis(1.5 * (signal - base::mean(signal)))))
}
simulated <- list(
  even = simulate(runif(200, -3, 5), function(x) sin(1.5 * x), 0.4),
  skewed = simulate(rlnorm(150), function(x) log(x), 0.5),
  small = simulate(runif(30, 10, 20), function(x) cos(x / 2), 0.3),
  long = simulate(rnorm(600), function(x) x * sin(2 * x), 0.6)
)
data <- c(list(auto = auto, wage = bundled("wage"), prostate = prostate), simulated)
curves <- list(auto = c("horsepower", "mpg"), wage = c("age", "wage"), prostate = c("lcavol", "lpsa"),
               even = c("x", "y"), skewed = c("x", "y"), small = c("x", "y"), long = c("x", "y"))

# Rows to predict at: x inside and a little beyond the data, the other columns from the first rows.
new_rows <- function(frame, x, formula) {
  inside <- quantile(frame[[x]], c(0, 0.03, 0.2, 0.5, 0.75, 0.97, 1), names = FALSE)
  new <- frame[1:9, setdiff(all.vars(formula), all.vars(formula[[2]])), drop = FALSE]
  new[[x]] <- c(inside[1] - 0.05 * diff(range(inside)), inside, inside[7] + 0.05 * diff(range(inside)))
  new
}
answers <- list(version = R.version.string, simulated = simulated)
record <- function(kind, set, model, y, ...) {
  answers[[kind]] <<- c(answers[[kind]], list(list(data = set, model = model, y = y, ...)))
}

linear <- function(set, x, y, model, right, textbook = FALSE) {
  formula <- as.formula(paste(y, "~", right))
  fit <- lm(formula, data[[set]])
  new <- new_rows(data[[set]], x, formula)
  band <- function(kind) suppressWarnings(unname(predict(fit, new, interval = kind, level = 0.9)))
  record("least_squares", set, model, y, new = new, confidence = band("confidence"), prediction = band("prediction"),
         n_parameters = fit$rank, r_squared = summary(fit)$r.squared, sigma = sigma(fit), aic = AIC(fit),
         f_statistic = unname(summary(fit)$fstatistic[1]), coefficients = if (textbook) unname(coef(summary(fit))))
}
logistic <- function(set, x, y, model, right, textbook = FALSE) {
  formula <- as.formula(paste(y, "~", right))
  fit <- glm(formula, binomial, data[[set]], epsilon = 1e-13, maxit = 100)
  # glm's standard errors come from the weights before its last step, so take one more from the answer.
  fit <- glm(formula, binomial, data[[set]], start = coef(fit), epsilon = 1e-13)
  new <- new_rows(data[[set]], x, formula)
  link <- suppressWarnings(predict(fit, new, se.fit = TRUE))
  record("logistic", set, model, y, new = new, confidence = unname(plogis(link$fit + outer(link$se.fit, qnorm(c(0.5, 0.05, 0.95))))),
         deviance = deviance(fit), aic = AIC(fit), coefficients = if (textbook) unname(coef(summary(fit))))
}
every_term <- function(fitter, set, x, y) {
  k <- signif(quantile(data[[set]][[x]], c(0.35, 0.7), names = FALSE), 3)
  fill <- function(text) gsub("X", x, gsub("K1", k[1], gsub("K2", k[2], text)))
  one <- function(model, right, ...) fitter(set, x, y, fill(model), fill(right), ...)
  one("nl.Polynomial('X', degree=3)", "X + I(X^2) + I(X^3)", TRUE)
  one("nl.Steps('X', knots=[K1, K2])", "cut(X, c(-Inf, K1, K2, Inf), right = FALSE)", TRUE)
  one("nl.Spline('X', knots=[K1, K2], degree=1)", "X + pmax(X - (K1), 0) + pmax(X - (K2), 0)", TRUE)
  one("nl.Spline('X', df=5)", "bs(X, df = 5)")
  one("nl.NaturalSpline('X', df=4)", "ns(X, df = 4)")
  one("nl.NaturalSpline('X', df=3, boundary=[K1, K2])", "ns(X, df = 3, Boundary.knots = c(K1, K2))")
  one("nl.PiecewisePolynomial('X', knots=[K2], degree=2)", "(X + I(X^2)) * I(X >= K2)")
  one("nl.PiecewisePolynomial('X', knots=[K1], continuity=1)", "bs(X, knots = c(K1, K1))")
}
for (set in names(curves)) {
  x <- curves[[set]][1]
  y <- curves[[set]][2]
  frame <- data[[set]]
  formula <- as.formula(paste(y, "~", x))
  new <- new_rows(frame, x, formula)
  every_term(linear, set, x, y)
  linear(set, x, y, sprintf("nl.Polynomial('%s', degree=8)", x), sprintf("poly(%s, 8)", x))
  for (df in c(2, 5, 12)) {
    fit <- smooth.spline(frame[[x]], frame[[y]], df = df + 1, all.knots = TRUE, control.spar = list(tol = 1e-9, high = 2))
    # R's search stops at spar = 2, short of the df asked for where x is very uneven.
    record("smoothing", set, sprintf("nl.SmoothingSpline('%s', df=%.10g)", x, fit$df - 1), y, new = new,
           estimate = predict(fit, new[[x]])$y, lam = fit$lambda)
  }
  for (setting in list(c(0.75, 2), c(0.4, 1), c(0.5, 0), c(1.5, 2))) {
    fit <- suppressWarnings(loess(formula, frame, span = setting[1], degree = setting[2], surface = "direct"))
    band <- predict(fit, new, se = TRUE)
    record("loess", set, sprintf("nl.LocalRegression('%s', span=%g, degree=%d)", x, setting[1], setting[2]), y,
           new = new, estimate = unname(band$fit), reach = unname(band$se.fit * qt(0.975, band$df)), trace = fit$trace.hat)
  }
}
linear("auto", "horsepower", "mpg", "nl.Polynomial('horsepower', degree=2) * nl.Factor('origin') + nl.Linear('year')",
       "poly(horsepower, 2, raw = TRUE) * origin + year", TRUE)
linear("wage", "age", "wage", "nl.NaturalSpline('age', df=5) + nl.Factor('year') + nl.Factor('education')",
       "ns(age, 5) + factor(year) + education")
linear("even", "x", "y", "nl.Spline('x', df=6) * nl.Factor('g') + nl.Linear('z') * nl.Linear('w')", "bs(x, 6) * g + z * w")
for (set in c("even", "skewed", "long")) every_term(logistic, set, "x", "event")
logistic("prostate", "lpsa", "svi", "nl.Polynomial('lpsa', degree=2) + nl.Linear('age')", "lpsa + I(lpsa^2) + age", TRUE)
logistic("long", "x", "event", "nl.NaturalSpline('x', df=3) * nl.Factor('g')", "ns(x, 3) * g")

code_list <- function(names) sprintf("[%s]", paste0("'", names, "'", collapse = ", "))
for (case in list(list("prostate", "age", "lpsa"), list("wage", c("age", "year"), "wage"), list("even", c("x", "z", "w"), "y"),
                  list("auto", c("horsepower", "year"), "origin"), list("long", c("x", "z"), "g"))) {
  frame <- data[[case[[1]]]]
  new <- frame[seq(1, 90, 9), case[[2]], drop = FALSE] + 1
  for (k in c(1, 4, 15)) {
    response <- frame[[case[[3]]]]
    estimate <- if (is.numeric(response)) predict(knnreg(frame[case[[2]]], response, k = k), new)
                else unname(predict(knn3(frame[case[[2]]], factor(response), k = k), new))
    record("knn", case[[1]], sprintf("nl.KNN(%s, k=%d)", code_list(case[[2]]), k), case[[3]], new = new, estimate = estimate)
  }
}

# Held-out error over five splits: split s tests the rows whose number leaves the remainder s.
held_out <- function(set, y, fitter) {
  frame <- data[[set]]
  mean(sapply(0:4, function(split) {
    is_test <- (seq_len(nrow(frame)) - 1) %% 5 == split
    sqrt(mean((frame[[y]][is_test] - predict(fitter(frame[!is_test, ]), frame[is_test, ], type = "response"))^2))
  }))
}
for (case in list(list("wage", "wage", "s(age) + s(year, k = 7) + education"), list("auto", "mpg", "s(horsepower) + s(weight) + s(year)"),
                  list("prostate", "lpsa", "s(lcavol) + s(lweight) + s(age)"), list("even", "y", "s(x) + s(z) + s(w) + g"),
                  list("skewed", "y", "s(x) + s(z)"), list("long", "y", "s(x) + s(z) + g"), list("auto", "mpg", "s(horsepower)"),
                  list("even", "event", "s(x) + s(z)"), list("long", "event", "s(x) + s(z) + g"))) {
  fitter <- function(frame) gam(as.formula(paste(case[[2]], "~", case[[3]])), if (case[[2]] == "event") binomial else gaussian,
                                frame, method = "REML")
  model <- sub("\\+ (\\w+)$", "+ nl.Factor('\\1')", gsub("s\\((\\w+)[^)]*\\)", "nl.SmoothingSpline('\\1')", case[[3]]))
  record("gam", case[[1]], model, case[[2]], rmse = held_out(case[[1]], case[[2]], fitter), df = sum(fitter(data[[case[[1]]]])$edf))
}
for (case in list(list("auto", "mpg", c("displacement", "horsepower", "weight", "acceleration", "year")),
                  list("wage", "wage", c("age", "year", "education")), list("prostate", "lpsa", c("lcavol", "lweight", "age", "lbph", "svi")),
                  list("even", "y", c("x", "z", "w")), list("skewed", "y", c("x", "z", "w")), list("long", "y", c("x", "z", "w", "g")))) {
  for (degree in 1:2) {
    fitter <- function(frame) earth(reformulate(case[[3]], case[[2]]), frame, degree = degree)
    record("mars", case[[1]], sprintf("nl.MARS(%s, degree=%d)", code_list(case[[3]]), degree), case[[2]],
           rmse = held_out(case[[1]], case[[2]], fitter))
  }
}

by_degree <- function(formula, ...) lapply(1:4, function(d) do.call(glm, list(as.formula(sprintf(formula, d)), ..., epsilon = 1e-13)))
answers$f_tests <- unname(as.matrix(do.call(anova, c(by_degree("wage ~ poly(age, %d)", data = data$wage), test = "F")))[-1, ])
answers$deviance_tests <- unname(as.matrix(do.call(anova, c(by_degree("event ~ poly(x, %d)", binomial, data$long), test = "Chisq")))[-1, ])
answers$orthogonal <- unname(coef(summary(lm(mpg ~ poly(horsepower, 4) + year, auto))))
writeLines(toJSON(answers, digits = I(15), auto_unbox = TRUE, dataframe = "columns", null = "null"), "tests/r/answers.json")
