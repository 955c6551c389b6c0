# Writes r-results.json from its own "codes", a simulated study: Rscript r_results.R
stored <- jsonlite::fromJSON("r-results.json")
codes <- stored$codes
mca <- FactoMineR::MCA(as.data.frame(lapply(as.data.frame(codes), factor)), ncp = 4, graph = FALSE)
apart <- as.dist(Reduce(`+`, lapply(seq_len(ncol(codes)), \(j) outer(codes[, j], codes[, j], "!="))))
apart <- apart / ncol(codes)
set.seed(1)
best <- \(k) vegan::metaMDS(apart, k = k, try = 30, trymax = 30, trace = 0)
versions <- sapply(c("FactoMineR", "vegan"), \(name) as.character(packageVersion(name)))
jsonlite::write_json(
  list(
    versions = as.list(versions), codes = codes,
    eigenvalues = mca$eig[1:4, 1], percent = mca$eig[1:4, 2],
    coordinates = unname(mca$ind$coord), eta2 = unname(mca$var$eta2),
    stress = sapply(2:3, \(k) best(k)$stress), mds = unname(best(2)$points)
  ),
  "r-results.json", digits = 9, auto_unbox = TRUE
)
