# Proposes what to do with each fact that needs review. Nothing is changed before a person approves it.
takes_notes: false
tools: []
limits: {steps: 1000, tokens: 500000, prompt_tokens: 2500, answer_tokens: 500}
state: {most: 50, proposals: []}
steps:
  - call: facts_to_review
    with: {most: "{most}"}
    into: facts
  - over: facts
    as: fact
    limit: 1000
    loop:
      - id: verdict
        about: "{fact.text}"
        ask: |
          A fact that was remembered about this project may no longer be true.

          {fact.case}
          Lines with - are the code as it was, and lines with + as it is now. Choose a verdict:
          - confirm: the fact is still true as it is written.
          - supersede: something else is true now. Write that as `text`, in one or two sentences.
          - retire: it is no longer true, and nothing takes its place.
          - unsure: this does not show which.
          Give your `reason` in one sentence. Leave `text` empty unless you supersede.
        fields: {reason: text, verdict: [confirm, supersede, retire, unsure], text: text}
        optional: true
        into: answer
      - if: {state: answer}
        call: propose_verdict
        with: {fact: "{fact}", answer: "{answer}"}
  - over: proposals
    as: proposal
    limit: 1000
    loop:
      - call: settle_verdict
        with: {proposal: "{proposal}"}
  - call: sum_up
    into: result
