"""The workloads for mrjob, which runs this file once for each task."""

import json

import workloads
from mrjob.job import MRJob
from mrjob.step import MRStep


class Workload(MRJob):
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--kind")

    def steps(self):
        match self.options.kind:
            case "index":
                return [MRStep(mapper=self.post, combiner=self.merge, reducer=self.merge)]
            case "join":
                return [MRStep(mapper=self.tag, reducer=self.match)]
            case "pagerank":
                rounds = [MRStep(mapper=self.share, reducer=self.gather)] * workloads.ROUNDS
                return [MRStep(mapper=self.start), *rounds, MRStep(mapper=self.finish)]
        return [MRStep(mapper=self.emit, combiner=self.total, reducer=self.total)]

    def emit(self, _, line):
        return getattr(workloads, self.options.kind)(line)

    def total(self, key, values):
        yield key, sum(values)

    def post(self, _, line):
        return [(word, [document]) for word, document in workloads.postings(line)]

    def merge(self, word, lists):
        yield word, sorted(set().union(*lists))

    def tag(self, _, line):
        side, key, value = json.loads(line)
        yield key, (side, value)

    def match(self, key, tagged):
        sides = ([], [])
        for side, value in tagged:
            sides[side].append(value)
        return [(key, (left, right)) for left in sides[0] for right in sides[1]]

    def start(self, _, line):
        page, targets, count = json.loads(line)
        yield page, (1 / count, targets, count)

    def share(self, page, state):
        rank, targets, _ = state
        return [(page, state), *[(target, rank / len(targets)) for target in targets]]

    def gather(self, page, values):
        values = list(values)
        [(_, targets, count)] = [value for value in values if isinstance(value, list)]
        received = sum(value for value in values if not isinstance(value, list))
        yield page, (0.15 / count + 0.85 * received, targets, count)

    def finish(self, page, state):
        yield page, state[0]


if __name__ == "__main__":
    Workload.run()
