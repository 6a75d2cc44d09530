# What the previews share, and what they must leave as it is.
apiVersion: chandler.dev/v1
kind: Database
metadata: {name: pg}
spec:
  iamAuthentication: true
  sharedWith: {matchLabels: {env: preview}}
---
apiVersion: chandler.dev/v1
kind: LogicalDatabase
metadata: {name: seed}
spec:
  server: pg
  sharedWith: {matchLabels: {env: preview}}
---
apiVersion: chandler.dev/v1
kind: Bucket
metadata: {name: uploads}
---
apiVersion: chandler.dev/v1
kind: Queue
metadata: {name: work}
