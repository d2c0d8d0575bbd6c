# The semivolatile organics of CMAQ's AERO7. A vapour has the molar mass of its aerosol.
name: cmaq AERO7
scheme_variables:
  - "V[LSI]V[PO]O[0-9]"
  - "A[LSI]V[PO]O[0-9][IJK]"
  - "SVAVB[0-9]"
  - "AAVB[0-9][IJK]"
  - "SVMT[0-9]"
  - "AMT[0-9][IJK]"
  - "SVISO[0-9]"
  - "AISO[0-9][IJK]"
  - "ASQT[IJK]"
  - "APCSO[IJK]"
# Organic aerosol that is in no volatility bin, or that takes part in other chemistry.
left_out:
  ["APOC[IJ]", "APNCOM[IJ]", AISO3J, "AOLG[AB]J", AORGCJ, AGLYJ, AMTNO3J, AMTHYDJ, AISOPNNJ,
   AIETETJ, AIEOSJ, ADIMJ, AIMGAJ, AIMOSJ]
classes: &classes
  POA:
    gas: [VLVPO1, VSVPO1, VSVPO2, VSVPO3, VIVPO1]
    particle: [[ALVPO1I, ALVPO1J], [ASVPO1I, ASVPO1J], [ASVPO2I, ASVPO2J], ASVPO3J, AIVPO1J]
    molar_mass_g_mol: [218, 230, 241, 253, 266]
    c_star_ug_m3: [0.1, 1, 10, 100, 1000]
  OOA:
    gas: [VLVOO1, VLVOO2, VSVOO1, VSVOO2, VSVOO3]
    particle:
      [[ALVOO1I, ALVOO1J], [ALVOO2I, ALVOO2J], [ASVOO1I, ASVOO1J], [ASVOO2I, ASVOO2J], ASVOO3J]
    molar_mass_g_mol: [136, 136, 135, 135, 134]
    c_star_ug_m3: [0.01, 0.1, 1, 10, 100]
  AVB:
    gas: SVAVB{1..4}
    particle: AAVB{1..4}J
    molar_mass_g_mol: [198, 179, 169, 158]
    c_star_ug_m3: [0.01, 1, 10, 100]
  MT:
    gas: SVMT{1..6}
    particle: AMT{1..6}J
    molar_mass_g_mol: [300, 200, 186, 184, 170, 168]
    c_star_ug_m3: [0.01, 0.1, 1, 10, 100, 1e3]
  ISO:
    gas: [SVISO2, SVISO1]
    particle: [AISO2J, AISO1J]
    molar_mass_g_mol: [133, 132]
    c_star_ug_m3: [0.617, 116.01]
  SQT:
    gas: SVSQT
    particle: ASQTJ
    molar_mass_g_mol: 273
    c_star_ug_m3: 24.984
  PCSO:
    optional: true
    gas: LVPCSOG
    particle: APCSOJ
    molar_mass_g_mol: 170
    c_star_ug_m3: 1e-5
variants:
  - {}
  - name: cmaq AERO7 with SVMT7  # a vapour without aerosol, in some versions
    classes:
      <<: *classes
      MT:
        gas: SVMT{1..7}
        particle: ["AMT{1..6}J", null]
        molar_mass_g_mol: [300, 200, 186, 184, 170, 168, 154]  # the last from its O:C and OM/OC
        c_star_ug_m3: [0.01, 0.1, 1, 10, 100, 1e3, 1e4]
