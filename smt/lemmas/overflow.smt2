(define-fun overflow.borrow () Bool (and
  (= (bvslt (bvsub (natural x) (natural y)) (natural zero)) (bvult x y)) (fits (bvsub (number x) (number x)))))
; A sum, a difference and a product are monotonic in each operand, so it is enough that the ends of a range fit.
(define-fun exact ((v Word) (w Word)) Integer
  (ite first (bvmul (number v) (number w)) (ite second (bvadd (number v) (number w)) (bvsub (number v) (number w)))))
(define-fun overflow.by_ranges () Bool
  (=> (and (at-most j x) (at-most x k) (fits (exact j y)) (fits (exact k y))) (fits (exact x y))))
(define-fun lowest () Integer (number least))
(define-fun highest () Integer (number (bvnot least)))
(define-fun between ((low Integer) (high Integer)) Bool (and (bvsle low (number x)) (bvsle (number x) high)))
(define-fun overflow.with_constant.1 () Bool (and
  (= (fits (bvadd (number x) (number k))) (between (bvsub lowest (number k)) (bvsub highest (number k))))
  (= (fits (bvsub (number x) (number k))) (between (bvadd lowest (number k)) (bvadd highest (number k))))
  (= (fits (bvsub (number k) (number x))) (between (bvsub (number k) highest) (bvsub (number k) lowest)))))
(define-fun overflow.with_constant.2 () Bool
  (=> (distinct k zero)
      (= (fits (bvmul (number x) (number k)))
         (let ((low (bvsdiv lowest (number k))) (high (bvsdiv highest (number k))))
           (ite (less k zero) (between high low) (between low high))))))
