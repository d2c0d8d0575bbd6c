# The VBS chemistry of LOTOS-EUROS v2.2.1 (Sturm et al. 2023, section 2.1).
# Bins, volatilities and enthalpies are those of the tracer set.
tracers: lotos-euros

# kg emitted into each bin's gas per kg of primary organic matter; the top five are unreported IVOC.
primary:
  class: POA
  split: [0.1, 0.2, 0.3, 0.4, 0.1, 0.2, 0.3, 0.4, 0.5]

# Gas in bin k reacts with OH into bin k - 1 of the product class. Biogenic gases do not age.
ageing:
  POA: {product: siSOA, rate_cm3_s: 4.0e-11, mass_yield: 1.075}
  siSOA: {product: siSOA, rate_cm3_s: 4.0e-11, mass_yield: 1.075}
  aSOA: {product: aSOA, rate_cm3_s: 1.0e-11, mass_yield: 1.075}

# Rates are [A in cm3/s, B in K] for A exp(B / T). Mass yields are per bin, and are divided by the
# chain length where the precursor stands for one bond of a longer molecule.
precursors:
  PAR:
    class: aSOA
    chain_length: 10
    rates: {OH: [8.1e-13, 0]}
    high_nox_yields: [0, 0, 0, 0.094, 0, 0]
    low_nox_yields: [0, 0, 0, 0.1875, 0, 0]
  OLE:
    class: aSOA
    chain_length: 10
    rates: {OH: [5.2e-12, 504], O3: [1.4e-14, -2105], NO3: [7.7e-15, 0]}
    high_nox_yields: [0, 0, 0.002, 0.0155, 0.0605, 0.210]
    low_nox_yields: [0, 0, 0.014, 0.0265, 0.0945, 0.300]
  TOL:
    class: aSOA
    chain_length: 1
    rates: {OH: [2.1e-12, 322]}
    high_nox_yields: [0, 0, 0.003, 0.165, 0.300, 0.435]
    low_nox_yields: [0, 0, 0.075, 0.225, 0.375, 0.525]
  XYL:
    class: aSOA
    chain_length: 1
    rates: {OH: [1.7e-11, 116]}
    high_nox_yields: [0, 0, 0.002, 0.195, 0.300, 0.435]
    low_nox_yields: [0, 0, 0.075, 0.300, 0.375, 0.525]
  ISO:
    class: bSOA
    chain_length: 1
    rates: {OH: [2.7e-11, 407.6], O3: [8.5e-15, -1912], NO3: [3.3e-12, -448]}
    high_nox_yields: [0, 0, 0.001, 0.023, 0.015, 0]
    low_nox_yields: [0, 0, 0.009, 0.030, 0.015, 0]
  TERP:
    class: bSOA
    chain_length: 1
    rates: {OH: [1.2e-11, 444], O3: [6.3e-16, -580], NO3: [1.2e-12, 490]}
    high_nox_yields: [0, 0, 0.012, 0.122, 0.201, 0.500]
    low_nox_yields: [0, 0, 0.107, 0.092, 0.359, 0.600]

# Peroxy radicals react with NO (high-NOx yields) or with HO2 (low-NOx yields).
branching: {"NO": [8.1e-12, 0], HO2: [7.6e-14, 1300]}

# LOTOS-EUROS's own Henry constants are not public. Primary and oxidised vapours take GEOS-Chem's;
# the others take WRF-Chem's, which cover C* from 1 to 1000 and are held below that.
henry:
  temperature_k: 6014
  m_atm:
    POA: [9.5, 9.5, 9.5, 9.5, 9.5, 9.5, 9.5, 9.5, 9.5]
    siSOA: [1.0e+5, 1.0e+5, 1.0e+5, 1.0e+5, 1.0e+5, 1.0e+5, 1.0e+5, 1.0e+5]
    aSOA: [1.06e+8, 1.06e+8, 1.06e+8, 1.84e+7, 3.18e+6, 5.50e+5]
    bSOA: [5.25e+9, 5.25e+9, 5.25e+9, 7.00e+8, 9.33e+7, 1.24e+7]
