# Needs the secrets glitchwatch-tokens and glitchwatch-tls, and the volume claim glitchwatch-models.
# See docs/deployment.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: glitchwatch
spec:
  selector:
    matchLabels: { app: glitchwatch }
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      labels: { app: glitchwatch }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 15
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: glitchwatch
          image: glitchwatch:cpu
          args:
            - serve
            - --models=/models
            - --listen=0.0.0.0:50051
            - --token-file=/run/secrets/tokens/tokens
            - --tls-cert=/run/secrets/tls/tls.crt
            - --tls-key=/run/secrets/tls/tls.key
            - --metrics=0.0.0.0:9464
            - --allow-open-metrics
            # A pod sees all of its node's cores, so keep this equal to the request below.
            - --threads=2
            - --max-streams=32
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: metrics, containerPort: 9464 }
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { memory: 4Gi }
          startupProbe:
            tcpSocket: { port: 50051 }
            periodSeconds: 2
            failureThreshold: 60
          # Kubernetes' gRPC probe has no TLS.
          livenessProbe:
            tcpSocket: { port: 50051 }
          readinessProbe:
            tcpSocket: { port: 50051 }
            periodSeconds: 2
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: models, mountPath: /models, readOnly: true }
            - { name: tokens, mountPath: /run/secrets/tokens, readOnly: true }
            - { name: tls, mountPath: /run/secrets/tls, readOnly: true }
      volumes:
        - name: models
          persistentVolumeClaim: { claimName: glitchwatch-models, readOnly: true }
        - name: tokens
          secret: { secretName: glitchwatch-tokens }
        - name: tls
          secret: { secretName: glitchwatch-tls }
---
apiVersion: v1
kind: Service
metadata:
  name: glitchwatch
spec:
  selector: { app: glitchwatch }
  ports:
    - { name: grpc, port: 50051, appProtocol: https }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: glitchwatch
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: glitchwatch }
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 60 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: glitchwatch
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: glitchwatch }
