# yaml-language-server: $schema=../study.schema.json
# What ICA adds to second-order methods. The ICA paper has no such control; the claims are ours.
experiments:
  controls:
    kind: decomposition
    duration: 20000
    ica: {tol: 1e-4}
    controls: true
    sweep:
      system.kind: [local_cgl, nonlocal_cgl]
      seed: [0, 1]
    plot: [control_extent, control_gapped, control_information]
    claims:
      humps_are_second_order:
        claim: Whitening alone gives the local humps.
        of: whitening_sech_r2
        where: {kind: local_cgl}
        low: 0.95
      gaps_need_ica:
        claim: Whitening alone does not give the nonlocal gaps.
        of: control_gapped
        where: {kind: nonlocal_cgl, control: whitening}
        high: 0.1
      gaps_need_phases:
        claim: A field with random phases has no gap vectors.
        of: control_gapped
        where: {kind: nonlocal_cgl, control: surrogate}
        high: 0.1
      less_dependent:
        claim: In both systems ICA removes mutual information that PCA leaves.
        of: control_information
        where: {control: ica}
        take: min
        low: 0.05
