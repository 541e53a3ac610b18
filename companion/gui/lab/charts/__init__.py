"""The Lab's charts. Each lays a study out as a `Drawing`, which `view` shows and exports."""
