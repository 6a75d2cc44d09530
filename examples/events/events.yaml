# Uploads and another team's orders reach a worker. Apply it with ../recipes/kms-key.yaml, in any namespace.
apiVersion: v1
kind: Namespace
metadata: {name: sales}
---
apiVersion: chandler.dev/v1
kind: Resource
metadata: {name: sales-key, namespace: sales}
spec: {recipe: kms-key}
---
apiVersion: chandler.dev/v1
kind: Topic
metadata: {name: orders, namespace: sales}
spec: {kmsKey: resource/sales-key, sharedWith: {}}
---
apiVersion: chandler.dev/v1
kind: Queue
metadata: {name: audit, namespace: sales}
spec: {kmsKey: resource/sales-key, subscriptions: [{topic: orders}]}
---
apiVersion: chandler.dev/v1
kind: Resource
metadata: {name: main-key}
spec: {recipe: kms-key}
---
apiVersion: chandler.dev/v1
kind: Bucket
metadata: {name: uploads}
spec: {kmsKey: resource/main-key}
---
apiVersion: chandler.dev/v1
kind: Queue
metadata: {name: work}
spec: {kmsKey: resource/main-key, subscriptions: [{bucket: uploads, prefix: in/},
                                                  {topic: sales/orders, filter: {type: [paid]}, raw: true}]}
---
apiVersion: chandler.dev/v1
kind: Identity
metadata: {name: worker}
spec: {access: [{bucket: uploads, level: ReadWrite}, {queue: work, level: Read}]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: worker}
---
apiVersion: v1
kind: Pod
metadata: {name: worker, annotations: {chandler.dev/uses: "identity/worker, bucket/uploads, queue/work"}}
spec: {serviceAccountName: worker, containers: [{name: app, image: example.com/shop/worker:1}]}
