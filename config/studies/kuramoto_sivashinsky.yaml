# yaml-language-server: $schema=../study.schema.json
# A third field. The claims ask whether the ICA paper's findings carry over.
experiments:
  kuramoto_sivashinsky:
    kind: decomposition
    system: {kind: kuramoto_sivashinsky}
    duration: 40000
    interval: 2
    ica: {tol: 1e-4}
    controls: true
    claims:
      localised: {claim: ICA vectors are localised., of: localised_share, low: 0.95}
      pca_delocalised: {claim: PCA vectors are not., of: pca_extent, low: 0.25}
      humps: {claim: ICA vectors are 1/cosh humps., of: sech_r2, low: 0.95}
      super_gaussian: {claim: The sources are super-Gaussian., of: kurtosis, low: 1}
