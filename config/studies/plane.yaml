# yaml-language-server: $schema=../study.schema.json
# The ICA paper in a plane: spirals that drift among their walls, and defect turbulence.
experiments:
  plane:
    kind: decomposition
    system: {kind: local_cgl, dimensions: 2, boundary: periodic}
    duration: 1200
    interval: 2
    observe: {region: [0.453125, 0.546875], points: 12, pool: true}  # 100 windows of 24 × 24 cells
    ica: {tol: 1e-4}
    controls: true
    sweep:
      regime:
        labels: [spirals, defects]
        system.c1: [0, 1]
        system.c2: [-1.0, -1.5]
    plot: [defect_density, sech_rate, hole_rate, sech_r2, whitening_sech_r2, control_information]
    claims:
      humps: &humps
        claim: In defect turbulence, ICA finds round 1/cosh humps.
        expected: as on a line
        of: sech_r2
        where: {regime: defects}
        low: 0.9
      spiral_humps: {<<: *humps, claim: So it does among spirals., where: {regime: spirals}}
      like_holes:
        claim: The humps are about as wide as the defects' cores.
        expected: roughly the same
        of: sech_rate
        over: hole_rate
        where: {regime: defects}
        low: 0.5
        high: 2
      beyond_whitening:
        claim: Whitening alone does not find them.
        of: whitening_sech_r2
        where: {regime: defects}
        high: 0.9
      independent:
        claim: ICA removes dependence that PCA leaves.
        of: control_information
        where: {control: ica}
        take: min
        low: 0.1

  turbulence:
    kind: simulation
    system: {kind: local_cgl, dimensions: 2, boundary: periodic}
    duration: 60
