"""The Lab's charts. Each lays a study out as a `ChartDrawing`, which `view` shows and exports."""
