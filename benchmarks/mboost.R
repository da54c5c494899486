# Prints the CPU seconds that mboost takes. Arguments: a CSV whose last column is y, the loss, the rounds.
suppressMessages(library(mboost))
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
family <- Gaussian()
if (arguments[2] == "logistic") {
  table$y <- factor(table$y)
  family <- Binomial()
}
rounds <- as.integer(arguments[3])
cpu <- function(work) sum(system.time(work)[1:2])
boost <- function(data, m) gamboost(y ~ ., data = data, family = family, control = boost_control(mstop = m))
invisible(boost(head(table, 500), 20)) # loads and compiles the R code
first <- cpu(model <- boost(table, 1))
timed <- min(rounds, if (nrow(table) > 10000) 101 else rounds) # a large run is scaled up from 100 rounds
cat(first + cpu(model[timed]) * (rounds - 1) / (timed - 1))
