# Every rule leaves out the pod's labels, so that an alert stays the same one under a new leader.
groups:
  - name: chandler-credentials
    rules:
      # The shortest session lasts 900 s and is replaced halfway, so a healthy one never has under 450 s.
      - alert: ChandlerCredentialsNearExpiry
        expr: min(chandler_credentials_least_expiry_seconds) < 360
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Some pods' AWS credentials expire within six minutes, or have expired.
          description: >-
            Find them, and STS's answer, with `kubectl get events -A --field-selector type=Warning`.
            Fix the role's trust policy or the operator's own access, which `chandler doctor` checks.
      # An hour's session is first tried with over 20 minutes left, so this leaves 15 to act in.
      - alert: ChandlerCredentialsFailing
        expr: sum(chandler_credentials_failing) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} of the pods' AWS credentials cannot be issued or renewed."
          description: >-
            Pods keep their old keys until those expire. Find them, and STS's answer, with
            `kubectl get events -A --field-selector type=Warning`, and fix the role or its trust policy.

  # The last two minutes count, so that these do not resolve while the leader changes.
  - name: chandler-objects
    rules:
      - alert: ChandlerObjectStalled
        expr: >-
          max by (kind, object_namespace, name, reason)
          (max_over_time(chandler_object_trouble_seconds{state="stalled"}[2m])) > 15 * 60
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.name }}
            is stalled with {{ $labels.reason }}.
          description: >-
            It needs a person. Read its Ready condition with
            `kubectl describe {{ with $labels.object_namespace }}-n {{ . }} {{ end }}{{ $labels.kind | toLower }}.chandler.dev/{{ $labels.name }}`,
            and fix what that names.
      # A new leader that cannot read an Identity's state holds no credentials for it, so the rules above are silent.
      - alert: ChandlerObjectRetrying
        expr: >-
          max by (kind, object_namespace, name)
          (max_over_time(chandler_object_trouble_seconds{reason="Retrying"}[2m]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.name }}
            has been failing for ten minutes.
          description: >-
            If it is an Identity, its credentials may be about to lapse. `chandler status -A` has the
            error, and `chandler doctor` checks the operator's access and its state.
      - alert: ChandlerPlanAwaitingApproval
        expr: >-
          max by (kind, object_namespace, name)
          (max_over_time(chandler_object_trouble_seconds{state="approval"}[2m])) > 60 * 60
        labels: {severity: warning}
        annotations:
          summary: >-
            A plan for {{ $labels.kind }} {{ $labels.object_namespace }}/{{ $labels.name }}
            has waited for approval for over an hour.
          description: >-
            Nothing of it has run. Read it in status.plan, and either undo the edit or run
            `chandler approve -n {{ $labels.object_namespace }} {{ $labels.kind | toLower }}/{{ $labels.name }} ID`.
      - alert: ChandlerDrift
        expr: sum by (kind) (increase(chandler_drift_total[30m])) > 0
        labels: {severity: info}
        annotations:
          summary: The cloud resources of a {{ $labels.kind }} were changed outside Chandler.
          description: >-
            Chandler puts them back. See what it found with
            `kubectl get events -A --field-selector reason=Drifted`, and who did it in CloudTrail.
            If the change was meant, make it in the spec.
      # A new database or Kafka cluster rightly holds its pods for much of an hour.
      - alert: ChandlerPodsGated
        expr: sum(chandler_pods_gated) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Pods have been waiting for their bindings for an hour.
          description: >-
            Find them with `kubectl get pods -A --field-selector status.phase=Pending`.
            `chandler status -n NAMESPACE` shows what they use, and which of it is not ready.

  - name: chandler-operator
    rules:
      # A shard whose pods have all gone has no series, so it is known by those of the last six hours.
      - alert: ChandlerNoLeader
        expr: >-
          absent(chandler_leader{shard=""} == 1)
          or
          (max by (shard) (max_over_time(chandler_leader{shard!=""}[6h])) unless on (shard) (chandler_leader == 1))
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: The Deployment chandler{{ with $labels.shard }}-{{ . }}{{ end }} has no leader, or is not scraped.
          description: >-
            With no leader, nothing in its namespaces is provisioned and no credentials are renewed. Look at
            `kubectl describe -n chandler-{{ if eq $labels.shard "addons" }}addons{{ else }}system{{ end }}
            deployment,lease chandler{{ with $labels.shard }}-{{ . }}{{ end }}`,
            and at its pods' logs. If the shard was removed on purpose, silence this for six hours.
      - alert: ChandlerNamespacesMisplaced
        expr: max(chandler_namespaces_misplaced) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Namespaces are labelled for a shard that has not taken them.
          description: >-
            List them with `kubectl get namespaces -l chandler.dev/shard -L chandler.dev/shard`, and compare the
            annotation chandler.dev/served-by. Fix the label, or add the shard with `chandler install --shard`.
      # It lasts 365 days, and renewal begins with two thirds of them left.
      # Modules have this metric too, and have no chandler_leader.
      - alert: ChandlerCertificateOld
        expr: min(chandler_certificate_expiry_seconds and on (job, instance) chandler_leader) - time() < 120 * 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The webhook's certificate was not renewed, and has {{ $value | humanizeDuration }} left.
          description: >-
            Run `chandler doctor`, and look in the operator's log for why it cannot write the Secret
            chandler-webhook-ca. Then run `kubectl rollout restart -n chandler-system deployment`.
      - alert: ChandlerCertificateNearExpiry
        expr: min(chandler_certificate_expiry_seconds and on (job, instance) chandler_leader) - time() < 7 * 86400
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The webhook's certificate expires within a week, or has expired.
          description: >-
            Once it has, every new pod with chandler.dev/uses is refused. Run `chandler doctor`, and then
            `kubectl rollout restart -n chandler-system deployment`.
