"""The works that the methods paragraph cites."""

ABDI = (
    "Abdi, H., Valentin, D., Chollet, S. and Chrea, C. (2007). Analyzing assessors and products "
    "in sorting tasks: DISTATIS, theory and applications. Food Quality and Preference 18, 627–640."
)
COURCOUX = (
    "Courcoux, P., Faye, P. and Qannari, E. M. (2014). Determination of the consensus partition "
    "and cluster analysis of subjects in a free sorting task experiment. Food Quality and "
    "Preference 32, 107–112."
)
DEIBEL = (
    "Deibel, K., Anderson, R. and Anderson, R. (2005). Using edit distance to analyze card sorts. "
    "Expert Systems. doi:10.1111/j.1468-0394.2005.00304.x"
)
HEPTING = (
    "Hepting, D. H. and Almestadi, E. H. (2013). Discernibility in the analysis of binary card "
    "sort data. In Rough Sets, Fuzzy Sets, Data Mining, and Granular Computing, Lecture Notes in "
    "Computer Science 8170, 380–387. Springer."
)
HUBERT = (
    "Hubert, L. and Arabie, P. (1985). Comparing partitions. Journal of Classification 2, 193–218."
)
KRUSKAL = (
    "Kruskal, J. B. (1964). Multidimensional scaling by optimizing goodness of fit to a nonmetric "
    "hypothesis. Psychometrika 29(1), 1–27."
)
PAWLAK = (
    "Pawlak, Z. (1997). Rough set approach to knowledge-based decision support. European Journal "
    "of Operational Research 99(1), 48–57."
)
ROMNEY = (
    "Romney, A. K., Weller, S. C. and Batchelder, W. H. (1986). Culture as consensus: a theory of "
    "culture and informant accuracy. American Anthropologist 88(2), 313–338."
)
QANNARI = (
    "Qannari, E. M., Courcoux, P. and Cariou, V. (no date). Analysis of sorting data using "
    "multiple correspondence analysis and a related method. Presentation, ONIRIS, Nantes."
)
