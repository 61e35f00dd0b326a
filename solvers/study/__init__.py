"""Studies: several runs over many seeds, summed up as mean curves with confidence bands."""
