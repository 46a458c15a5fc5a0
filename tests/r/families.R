# Writes families.json: R's answers for families, weights, offsets, robust errors and what follows a fit.
# From the project's root: Rscript tests/r/families.R
# Debian packages: r-base-core r-cran-mass r-cran-mgcv r-cran-rms r-cran-sandwich r-cran-jsonlite
suppressMessages({library(splines); library(MASS); library(mgcv); library(rms); library(sandwich); library(jsonlite)})
set.seed(20270104)

n <- 240
d <- data.frame(x = round(runif(n, 0, 10), 3), z = round(rnorm(n), 3), g = factor(sample(c("a", "b", "c"), n, TRUE)),
                o = round(rnorm(n, sd = 0.4), 3), w = sample(1:6, n, TRUE))
eta <- 0.8 + sin(d$x / 1.5) + 0.25 * d$z + 0.3 * (d$g == "b") + d$o
d$level <- round(eta + rnorm(n) * (0.3 + d$x / 10), 4)
d$count <- rpois(n, exp(eta))
d$clumped <- rnegbin(n, exp(eta), 3)
d$amount <- signif(rgamma(n, 2, 2 / exp(eta)), 5)
d$event <- rbinom(n, 1, plogis(eta - 1))
d$share <- rbinom(n, d$w, plogis(eta - 1)) / d$w
new <- transform(d[1:6, ], x = c(-0.5, 1, 3, 5, 8, 10.5))
answers <- list(version = R.version.string, data = d, new = new)
record <- function(kind, ...) answers[[kind]] <<- c(answers[[kind]], list(list(...)))

responses <- c(level = "gaussian", count = "poisson", clumped = "quasipoisson", clumped = "negative_binomial",
               amount = "gamma", event = "binomial", share = "binomial")
r_family <- function(family) switch(family, gamma = Gamma("log"), get(family)())
control <- glm.control(epsilon = 1e-15, maxit = 200)
fit_r <- function(y, family, right, weighted) {
  formula <- as.formula(paste(y, "~", right, if (weighted) "+ offset(o)"))
  frame <- transform(d, weight = if (weighted) w else 1)
  if (family == "gaussian") return(lm(formula, frame, weights = weight))
  if (family == "negative_binomial") return(suppressWarnings(glm.nb(formula, frame, weights = weight, control = control)))
  # glm stops on the deviance and takes its errors from the step before, so go on from its answer.
  fit <- suppressWarnings(glm(formula, r_family(family), frame, weights = weight, control = control))
  for (again in 1:8) fit <- glm(formula, r_family(family), frame, weights = weight, start = coef(fit), control = control)
  fit
}
terms <- c(
  "nl.Polynomial('x', 3) + nl.Linear('z') + nl.Factor('g', reference='b')" = "x + I(x^2) + I(x^3) + z + relevel(g, 'b')",
  "nl.Spline('x', df=6)" = "bs(x, df = 6)",
  "nl.NaturalSpline('x', df=3) * nl.Factor('g')" = "ns(x, df = 3) * g",
  "nl.Steps('x', df=3)" = "cut(x, c(-Inf, quantile(d$x, 1:3 / 4), Inf), right = FALSE)"
)
shown <- 1:12
for (i in seq_along(responses)) for (weighted in c(FALSE, TRUE)) {
  y <- names(responses)[i]; family <- responses[[i]]
  if (y == "share" && !weighted) next
  for (model in names(terms)) {
    fit <- fit_r(y, family, terms[[model]], weighted)
    is_lm <- family == "gaussian"
    link <- suppressWarnings(predict(fit, new, se.fit = TRUE))
    reach <- if (family %in% c("gaussian", "quasipoisson", "gamma")) qt(0.95, fit$df.residual) else qnorm(0.95)
    inverse <- if (is_lm) identity else fit$family$linkinv
    textbook <- model == names(terms)[1]
    record("glm", model = model, y = y, family = family, weighted = weighted,
           band = unname(inverse(link$fit + outer(link$se.fit, c(0, -reach, reach)))),
           prediction = if (is_lm) unname(suppressWarnings(predict(fit, new, interval = "prediction", level = 0.9, weights = if (weighted) new$w else 1))),
           deviance = deviance(fit), null_deviance = if (!is_lm) fit$null.deviance, aic = AIC(fit), theta = fit$theta,
           coefficients = if (textbook) unname(coef(summary(fit))), covariance = if (textbook) unname(vcov(fit)),
           robust = if (textbook) unname(vcovHC(fit, type = "HC3")),
           diagnostics = if (textbook) unname(cbind(fitted(fit), d[[y]] - fitted(fit), residuals(fit, "pearson"), residuals(fit, "deviance"),
                                      rstandard(fit), hatvalues(fit), cooks.distance(fit))[shown, ]))
  }
  small <- fit_r(y, family, "x + g", weighted); large <- fit_r(y, family, "poly(x, 3) + g", weighted)
  has_scale <- family %in% c("gaussian", "quasipoisson", "gamma")
  table <- if (family == "negative_binomial") anova(small, large) else anova(small, large, test = if (has_scale) "F" else "Chisq")
  gap <- 3:4
  robust <- drop(coef(large)[gap] %*% solve(vcovHC(large, type = "HC3")[gap, gap], coef(large)[gap]))
  record("nested", y = y, family = family, weighted = weighted, statistic = table[2, ncol(table) - 1],
         p_value = table[2, ncol(table)], robust = if (has_scale) robust / 2 else robust)
}

# rms: its restricted cubic spline is the natural spline whose boundary is its outer knots.
curve <- "nl.NaturalSpline('x', knots=[3.5, 6.5], boundary=[1, 9])"
rms_models <- setNames(c("rcs(x, c(1, 3.5, 6.5, 9)) + pol(z, 2) + g", "rcs(x, c(1, 3.5, 6.5, 9)) * g + z"),
                       paste(curve, c("+ nl.Polynomial('z', 2) + nl.Factor('g')", "* nl.Factor('g') + nl.Linear('z')")))
for (y in c("level", "event", "count")) for (model in names(rms_models)) {
  formula <- as.formula(paste(y, "~", rms_models[[model]]))
  fit <- switch(y, level = ols(formula, d), event = lrm(formula, d, eps = 1e-9, maxit = 50, tol = 1e-13), count = Glm(formula, poisson(), d, control = control))
  tests <- anova(fit)
  contrasts <- contrast(fit, list(x = c(0.5, 4, 9.5), z = 0.3, g = "c"), list(x = 5, z = 0.3, g = "c"))
  record("rms", model = model, y = y, family = responses[[y]], rows = rownames(tests), df = unname(tests[, "d.f."]),
         statistic = unname(tests[, if (y == "level") "F" else "Chi-Square"]), p_value = unname(tests[, "P"]),
         contrast = unname(cbind(contrasts$Contrast, contrasts$SE, contrasts$Lower, contrasts$Upper)))
}

tested <- seq_len(n) %% 4 == 0
for (i in seq_along(responses)) {
  y <- names(responses)[i]; family <- responses[[i]]
  frame <- transform(d, weight = if (y == "share") w else 1)
  formula <- as.formula(paste(y, "~ s(x, k = 20, bs = 'cr') + s(z, bs = 'cr') + g + offset(o)"))
  fit <- gam(formula, if (family == "negative_binomial") nb() else r_family(family), frame[!tested, ], weights = weight, method = "REML")
  held <- frame[tested, ]
  deviances <- fit$family$dev.resids(held[[y]], predict(fit, held, type = "response"), held$weight)
  record("gam", y = y, family = family, deviance = sum(deviances) / sum(held$weight), tests = unname(summary(fit)$s.table),
         theta = if (family == "negative_binomial") fit$family$getTheta(TRUE))
}

fit <- gam(count ~ g + s(x, by = g, bs = "cr", k = 15) + offset(o), poisson, d, method = "REML")
record("groups", coefficients = unname(summary(fit)$p.table[, 1:2]), statistic = summary(fit)$pTerms.table[1, 2])

for (degree in 0:2) {
  fit <- loess(level ~ x, d, weights = w, span = 0.4, degree = degree, surface = "direct", statistics = "exact")
  at <- predict(fit, new, se = TRUE)
  record("loess", degree = degree, estimate = unname(at$fit), std_error = unname(at$se.fit), trace = fit$trace.hat)
}

matrices <- list("nl.Spline('x', df=6)" = bs(d$x, df = 6), "nl.Spline('x', knots=[2, 7], degree=2)" = bs(d$x, knots = c(2, 7), degree = 2),
                 "nl.NaturalSpline('x', df=4)" = ns(d$x, df = 4),
                 "nl.NaturalSpline('x', knots=[5], boundary=[3, 7])" = ns(d$x, knots = 5, Boundary.knots = c(3, 7)))
for (model in names(matrices)) record("bspline", model = model, matrix = unname(unclass(matrices[[model]])[shown, ]))

write_json(answers, "tests/r/families.json", digits = I(12), auto_unbox = TRUE, dataframe = "columns", null = "null", na = "null")
