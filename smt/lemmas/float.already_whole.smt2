; Generated from the examples of the rule float.already_whole. Expected: unsat.
; (ceil (sitofp x:4))
;   = (float(fromint { signed: true }, half) x.0)
(set-option :produce-models true)
(set-logic QF_BVFP)
(declare-const t2 (_ BitVec 4)) ; x
(declare-const t3 (_ BitVec 16))
(assert (let ((r ((_ to_fp 5 11) RNE ((_ sign_extend 1) t2)))) (ite (fp.isNaN r) (= t3 (_ bv32256 16)) (= ((_ to_fp 5 11) t3) r))))
(declare-const t4 (_ BitVec 16))
(assert (let ((r (fp.roundToIntegral RTP ((_ to_fp 5 11) t3)))) (ite (fp.isNaN r) (= t4 (_ bv32256 16)) (= ((_ to_fp 5 11) t4) r))))
(define-fun t5 () Bool (= t4 t3))
(define-fun t6 () Bool (not t5))
(assert t6)
(check-sat)
